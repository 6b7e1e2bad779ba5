package proxy

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
)

// set assigns all of a SET's variables or none, as the servers do.
func (r *request) set(set statement.Set) error {
	minConfidence, timeout := r.minConfidence, r.timeout
	for _, a := range set.Assignments {
		isDefault := strings.EqualFold(a.Value, "DEFAULT")
		switch a.Name {
		case statement.MinConfidence:
			var err error
			if minConfidence, err = strconv.ParseFloat(a.Value, 64); isDefault {
				minConfidence = r.server.config.MinConfidence
			} else if err != nil || !(minConfidence >= 0 && minConfidence <= 1) {
				return r.wrongValue(a, "a number from 0 to 1")
			}
		case statement.TimeoutMS:
			ms, err := strconv.ParseUint(a.Value, 10, 31)
			if timeout = cmp.Or(time.Duration(ms)*time.Millisecond, maxTimeout); isDefault {
				timeout = r.server.config.Timeout
			} else if err != nil {
				return r.wrongValue(a, "a whole number of milliseconds, or 0 for the longest")
			}
		}
	}
	if set.Rest == "" {
		r.minConfidence, r.timeout = minConfidence, timeout
		return r.sendOK()
	}
	failed, err := r.passOn(r.capabilities.Query(set.Rest))
	if err == nil && !failed {
		r.minConfidence, r.timeout = minConfidence, timeout
	}
	return err
}

func (r *request) wrongValue(a statement.Assignment, wanted string) error {
	value, _ := r.caller.client.Decode(a.Value)
	return newError(mysql.ER_WRONG_VALUE_FOR_VAR, "Variable '%s' can't be set to the value of '%.64s'; give %s", a.Name, value, wanted)
}
