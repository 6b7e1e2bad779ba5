package link

import (
	_ "embed"
	"strings"
)

//go:embed aliases.txt
var aliasLines string

// aliases gives, for the key of a value, the keys of its other names.
var aliases = func() map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(aliasLines) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var keys []string
		for name := range strings.SplitSeq(line, ",") {
			keys = append(keys, strings.Join(keysOf(name), ""))
		}
		for _, key := range keys {
			all[key] = append(all[key], keys...)
		}
	}
	return all
}()
