package shop

import (
	"slices"
	"strings"
)

const history daysAgo = 3 * 365

type product struct {
	id       int
	price    cents
	lastSold daysAgo
}

func (s *shop) addProducts() {
	general := s.add("suppliers", wholesaler.name, wholesaler.country)
	for _, group := range catalog {
		category, specialist := s.add("categories", group.category), s.add("suppliers", group.supplier, group.country)
		for _, item := range group.items {
			p := product{price: item.price}
			supplier, stock, discontinued := specialist, s.random.IntN(240), s.chance(8)
			if s.chance(20) {
				supplier = general
			}
			if discontinued {
				stock, p.lastSold = 0, daysAgo(60+s.random.IntN(300))
			}
			cost := item.price * cents(45+s.random.IntN(30)) / 100
			p.id = s.add("products", item.name, category, supplier, item.price, cost, stock, discontinued)
			// Some sell several times as often as others, and a few never.
			for range s.random.IntN(12) {
				s.products = append(s.products, p)
			}
		}
	}
}

func (s *shop) addStaff() {
	for _, person := range staff {
		var manager any
		if person.manager != 0 {
			manager = person.manager
		}
		hired := daysAgo(s.random.IntN(int(history)))
		if person.manager <= 1 || person.department == "Sales" {
			hired += history // before any order or report of theirs
		}
		id := s.add("employees", person.name, person.title, person.department, person.salary, hired, manager)
		if person.department == "Sales" {
			s.salespeople = append(s.salespeople, id)
		}
	}
	for _, name := range shippers {
		s.add("shippers", name)
	}
}

var mailbox = strings.NewReplacer(" ", "", "'", "", "á", "a", "ã", "a", "é", "e", "è", "e", "í", "i", "ó", "o", "ü", "u")

func (s *shop) addCustomers() {
	var people [][]any
	for _, market := range markets {
		firsts, lasts := strings.Split(market.first, ","), strings.Split(market.last, ",")
		// No two share a name, so grouping by name or by id gives the same rows.
		for _, n := range s.random.Perm(len(firsts) * len(lasts))[:market.customers] {
			first, last := firsts[n%len(firsts)], lasts[n/len(firsts)]
			email := mailbox.Replace(strings.ToLower(first+"."+last)) + "@example.com"
			people = append(people, []any{first + " " + last, email, pick(s, strings.Split(market.cities, ",")), market.country, pick(s, segments)})
			s.signups = append(s.signups, min(history, daysAgo(s.random.IntN(int(history)+100))))
		}
	}
	slices.Sort(s.signups)
	slices.Reverse(s.signups)
	for i, n := range s.random.Perm(len(people)) {
		s.add("customers", append(people[n], s.signups[i])...)
	}
}

func (s *shop) addOrders() {
	customers := 0
	for day := history; day >= 0; day-- {
		for customers < len(s.signups) && s.signups[customers] >= day {
			customers++
		}
		// Trade grows with the number of customers.
		for range 1 + s.random.IntN(2+customers/80) {
			s.addOrder(1+s.random.IntN(customers), day)
		}
	}
}

func (s *shop) addOrder(customer int, day daysAgo) {
	type line struct {
		product
		quantity int
	}
	var lines []line
	var total cents
	for want := 1 + s.random.IntN(4); len(lines) < want; {
		l := line{pick(s, s.products), pick(s, []int{1, 1, 1, 1, 2, 2, 3, 5})}
		if l.lastSold > day || slices.ContainsFunc(lines, func(other line) bool { return other.id == l.id }) {
			continue
		}
		if s.chance(15) {
			l.price = l.price * 9 / 10
		}
		lines = append(lines, l)
		total += l.price * cents(l.quantity)
	}

	shipped := day - daysAgo(1+s.random.IntN(4))
	delivered := shipped - daysAgo(2+s.random.IntN(6))
	status := s.status(shipped, delivered)
	var shipper, shippedDate any
	if status != "pending" && status != "cancelled" {
		shipper, shippedDate = 1+s.random.IntN(len(shippers)), shipped
	}
	order := s.add("orders", customer, pick(s, s.salespeople), shipper, day, shippedDate, status, total)
	if status != "cancelled" {
		s.add("payments", order, day, pick(s, methods), total)
	}
	for _, l := range lines {
		s.add("order_items", order, l.id, l.quantity, l.price)
		if status == "delivered" && s.chance(15) {
			s.addReview(l.id, customer, delivered)
		}
	}
}

// status takes the days on which an order would be shipped and delivered, which are negative if still to come.
func (s *shop) status(shipped, delivered daysAgo) string {
	switch {
	case s.chance(5):
		return "cancelled"
	case shipped < 0:
		return "pending"
	case delivered < 0:
		return "shipped"
	case s.chance(3):
		return "returned"
	default:
		return "delivered"
	}
}

func (s *shop) addReview(product, customer int, day daysAgo) {
	rating := pick(s, ratings)
	var comment any
	if s.chance(70) {
		comment = pick(s, comments[rating])
	}
	s.add("reviews", product, customer, rating, comment, day)
}
