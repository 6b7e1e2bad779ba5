package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"askproxy/internal/shop"
)

// In a wording, (a|b) is one of the choices, and # is a number.
const (
	country = "(Germany|France|Canada|Spain|Italy|Japan|Brazil|Australia)"
	period  = "(last month|last year|this quarter|in the last # days|in the past # weeks)"
)

var (
	shopQuestions = []string{
		"how many (orders|reviews|payments) were there " + period,
		"top # (customers|products|employees) by (revenue|number of orders)",
		"(which|how many) products cost (more|less) than #",
		"(average|total|largest) payment by method " + period,
		"customers in " + country + " with (more|fewer) than # orders",
		"(average|lowest|highest) rating of each (product|category) with at least # reviews",
		"(list|count) the (pending|cancelled|shipped) orders over # from " + country,
		"suppliers of products with (under|over) # in stock",
	}
	shopFollowUps = []string{"what about " + period, "only those in " + country, "and by (month|status|shipper)"}
	shopRefusals  = []string{
		"(delete|remove|cancel) (order|review|payment) #",
		"(raise|cut) (all prices|salaries) by # percent",
		"what is the weather in " + country + " in # days",
		"customers with a shoe size (over|under) #",
	}
	choices = regexp.MustCompile(`\([^()]*\)`)
)

func shopSuite(seed uint64) *suite {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	word := func(wordings ...string) string {
		text := choices.ReplaceAllStringFunc(pick(wordings...), func(list string) string {
			return pick(strings.Split(list[1:len(list)-1], "|")...)
		})
		return strings.ReplaceAll(text, "#", fmt.Sprint(2+random.IntN(150)))
	}
	s := &suite{name: "Shop"}
	for len(s.plain) < plainEach {
		s.add(&s.plain, question{db: shop.Database, text: word(shopQuestions...)})
		s.add(&s.followUps, question{shop.Database, word(shopFollowUps...), []string{word("number of orders over # " + period)}})
		s.add(&s.refusals, question{db: shop.Database, text: word(shopRefusals...)})
	}
	return s
}
