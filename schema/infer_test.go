package schema_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"askproxy/schema"
	"askproxy/schema/schematest"
)

func TestInferredKeys(t *testing.T) {
	for definition, want := range map[string]string{
		"customers(id int pk) o(customer_id int)":                                   "o.customer_id~customers.id",
		"Customer(CustomerID int pk) o(CustomerID int)":                             "o.CustomerID~Customer.CustomerID",
		"companies(id int pk) o(companyid int)":                                     "o.companyid~companies.id",
		"people(id int pk) statuses(id int pk) o(person_id int, status_id int)":     "o.person_id~people.id o.status_id~statuses.id",
		"tbl_customers(id int pk) o(cust_no int)":                                   "o.cust_no~tbl_customers.id",
		"departments(id int pk) o(dept_id int)":                                     "o.dept_id~departments.id",
		"customers(id int pk) o(fk_customer int)":                                   "o.fk_customer~customers.id",
		"cliente(id int pk) o(id_cliente int)":                                      "o.id_cliente~cliente.id",
		"teams(id int pk) games(team_id_1 int, team_id_2 int)":                      "games.team_id_1~teams.id games.team_id_2~teams.id",
		"nation(n_nationkey int pk) supplier(s_nationkey int)":                      "supplier.s_nationkey~nation.n_nationkey",
		"books(isbn pk) loans(isbn)":                                                "loans.isbn~books.isbn",
		"addresses(id int pk) o(billing_address_id int)":                            "o.billing_address_id~addresses.id",
		"blog_post(id int pk) forum_post(id int pk) blog_tag(post_id int)":          "blog_tag.post_id~blog_post.id",
		"employees(id int pk, manager_id int) shops(manager_id int)":                "employees.manager_id~employees.id shops.manager_id~employees.id",
		"Employee(EmployeeId int pk, ReportsTo int)":                                "Employee.ReportsTo~Employee.EmployeeId",
		"categories(id int pk, parent_id int)":                                      "categories.parent_id~categories.id",
		"users(id int pk) notes(created_by int)":                                    "notes.created_by~users.id",
		"users(user_id int pk) profiles(user_id int pk)":                            "profiles.user_id~users.user_id",
		"users(user_id int, name) visits(visit_id int, user_id int)":                "visits.user_id~users.user_id",
		"orders(id int pk, number unique) p(order_number)":                          "p.order_number~orders.number",
		"users(id int pk) recent(user_id int) view":                                 "recent.user_id~users.id",
		"forum_topic(id int pk) forum_post(topic int indexed)":                      "forum_post.topic~forum_topic.id",
		"a(x int pk, y int pk) b(id int pk, x int, y int)":                          "b.x,y~a.x,y",
		"valves(id int pk) bonuses(id int pk) o(valve_id int, bonus_id int)":        "o.bonus_id~bonuses.id o.valve_id~valves.id",
		"app_toppings(id int pk) app_pie_toppings(id int pk) app_o(topping_id int)": "app_o.topping_id~app_toppings.id",
		"users(id int pk) o(buyer int -> users.id, user_id int)":                    "o.buyer>users.id",

		// What a table's own name says comes before a stranger's key of the same name.
		"customer(id int pk, group_id int) customer_group(id int pk) store_group(group_id int pk)":                                  "customer.group_id~customer_group.id",
		"a_order(order_id int pk) b_order(order_id int pk) x(order_id -> a_order) y(order_id -> a_order) b_receipt(order_id int)":   "b_receipt.order_id~b_order.order_id x.order_id>a_order.order_id y.order_id>a_order.order_id",
		"blog(id int pk) blog_comment(id int pk, parent_id int)":                                                                    "blog_comment.parent_id~blog_comment.id",
		"employee(id int pk, manager_id int) employee_manager(id int pk, employee_id int)":                                          "employee.manager_id~employee.id employee_manager.employee_id~employee.id",
		"users(id int pk, created_by -> users) orders(created_by int)":                                                              "orders.created_by~users.id users.created_by>users.id",
		"sale(id int pk) sale_line(id int pk, parent_id int)":                                                                       "sale_line.parent_id~sale.id",
		"sale(id int pk) sale_line(id int pk, parent_id int null)":                                                                  "",
		"sale(id int pk) sale_line(id int pk, sale_id int, parent_id int)":                                                          "sale_line.parent_id~sale_line.id sale_line.sale_id~sale.id",
		"part(id int pk) part_category(id int pk, parent_id int)":                                                                   "part_category.parent_id~part_category.id",
		"a_org_x(id int pk) book_org(id int pk, org_id int) deal(org_id int)":                                                       "",
		"cms_site(id int pk) idx_site(site_id pk -> cms_site) page(site_id int)":                                                    "idx_site.site_id>cms_site.id page.site_id~cms_site.id",
		"a_stock(stock_id int pk) b_stock(stock_id int pk) x(stock_id -> b_stock) y(stock_id -> b_stock) a_stock_day(stock_id int)": "a_stock_day.stock_id~a_stock.stock_id x.stock_id>b_stock.stock_id y.stock_id>b_stock.stock_id",

		"customers(id int pk) o(customer_id)":                       "", // the types differ
		"a(id int pk) b(id int pk)":                                 "",
		"tags(name pk) users(id int pk, name)":                      "",
		"users(id int) view o(user_id int)":                         "",
		"orders(id int pk, external_order_id int)":                  "",
		"orders(id int pk, number int) p(order_number int)":         "",
		"blog_post(id int pk) forum_post(id int pk) t(post_id int)": "",
		"countries(code pk [FR, ES]) phones(country_code [33, 34])": "",
		"ratings(id int pk) films(rating int)":                      "",
		"a(x int pk, y int pk) b(x int pk, y int pk)":               "",
	} {
		equal(t, definition, keysOf(schematest.Define(definition).Keys), want)
	}
}

func TestInferredKeysInAnApplicationsSchema(t *testing.T) {
	const sharedIdentity = "a(row_id int pk) b(row_id int pk) c(row_id int pk) d(row_id int pk) "
	for definition, want := range map[string]string{
		"order_status(status pk) orders(status) invoices(status)":                                    "orders.status~order_status.status",
		"shop_tier(id int pk) customer_tier(id int pk) customer(tier_id int)":                        "customer.tier_id~customer_tier.id",
		"address(id int pk) delivery(id int pk) cart(id_address_delivery int)":                       "cart.id_address_delivery~address.id",
		"shop_invoice(id int pk) invoice_sent(invoice_id int pk) refund(id int pk, invoice_id int)":  "refund.invoice_id~shop_invoice.id",
		"shop_order_line(id int pk) u(id int pk) refund(author int -> u.id, order_line_id int)":      "refund.author>u.id refund.order_line_id~shop_order_line.id",
		sharedIdentity + "report_row(row_id int pk) price_index(row_id int pk, site int pk, lowest)": "",
	} {
		equal(t, definition, keysOf(schematest.Define(definition).Keys), want)
	}
}

func TestKeysAreInferredPastAnApplicationsPrefix(t *testing.T) {
	definition := "app_course(id int pk) app_backup_course(id int pk) app_quiz(course int indexed) app_badge(courseid int)"
	for _, name := range strings.Fields("tag wiki page role file chat") {
		definition += " app_" + name + "(id int pk)"
	}
	equal(t, "keys", keysOf(schematest.Define(definition).Keys), "app_badge.courseid~app_course.id app_quiz.course~app_course.id")
}

func TestLabels(t *testing.T) {
	for definition, want := range map[string]string{
		"products(sku unique, title, name)":                     "name",
		"films(description, title)":                             "title",
		"products(supplier_name, product_name)":                 "product_name",
		"customers(cust_nm)":                                    "cust_nm",
		"owners(given_nm, surname)":                             "given_nm,surname",
		"customers(customername)":                               "customername",
		"customer(c_name)":                                      "c_name",
		"staff(title, last_name, first_name, username)":         "first_name,last_name",
		"employees(emp_lname, emp_fname)":                       "emp_fname,emp_lname",
		"drivers(surname, name)":                                "name,surname",
		"guests(given, family)":                                 "given,family",
		"plants(family, title)":                                 "title",
		"members(name_last, name_first)":                        "name_first,name_last",
		"users(first_name, last_name, full_name)":               "full_name",
		"users(password unique, email unique, username)":        "username",
		"authors(au_id pk, au_lname, au_fname)":                 "au_fname,au_lname",
		"projects(projectid pk, budget decimal)":                "",
		"days(id int pk, day_of_week)":                          "day_of_week",
		"countries(code, country)":                              "country",
		"Customers(ContactName, CompanyName)":                   "CompanyName",
		"orders(ship_name, order_number)":                       "order_number",
		"reasons(code pk, description [late, torn]) rows 2":     "description",
		"cars(id int pk, colour, plate unique)":                 "plate",
		"items(id int pk, pet_name [Rex, Tom]) rows 2":          "pet_name",
		"logins(id int pk, token unique, password unique)":      "",
		"orders(id int pk, uuid unique, customer_name, status)": "",
		"a(code -> b.code, total decimal) b(code pk)":           "",
	} {
		equal(t, definition, names(schematest.Define(definition).Tables[0].Label), want)
	}
}

func TestSecrets(t *testing.T) {
	s := schematest.Define("secret(Password, user_pass, passwd, rp_token, apiKey, card_number, SSN, pin) " +
		"plain(passenger, pass_type, secretary, hashtag, keyword, pin_code, tokens_used)")
	for _, table := range s.Tables {
		for _, c := range table.Columns {
			equal(t, c.Name, c.Secret, table.Name == "secret")
		}
	}
}

func TestAnyNamesGiveKeysAndLabelsOfTheRightTables(t *testing.T) {
	name := rapid.StringMatching(`(id|no|fk|name|parent|manager|by|user|tbl|s|é|名|1|_|#|\?){1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		var definition string
		for _, table := range rapid.SliceOfNDistinct(name, 1, 4, rapid.ID).Draw(t, "tables") {
			columns := rapid.SliceOfNDistinct(name, 1, 4, rapid.ID).Draw(t, "columns")
			for i := range columns {
				columns[i] = schema.Quote(columns[i]) + rapid.SampledFrom([]string{"", " pk", " int", " int pk"}).Draw(t, "type")
			}
			definition += schema.Quote(table) + "(" + strings.Join(columns, ", ") + ") "
		}
		s := schematest.Define(definition)
		for _, key := range s.Keys {
			if len(key.From) != len(key.To) || key.From[0].Kind != key.To[0].Kind || slices.Equal(key.From, key.To) {
				t.Fatalf("%s in %s", keysOf([]*schema.Key{key}), definition)
			}
		}
		for _, table := range s.Tables {
			if slices.ContainsFunc(table.Label, func(c *schema.Column) bool { return c.Table != table || c.Kind != schema.Text }) {
				t.Fatalf("label %s in %s", names(table.Label), definition)
			}
		}
	})
}

func TestAKeyIsInferredAsItIsDeclaredElsewhere(t *testing.T) {
	s := schematest.Define(`shop_article_core(row_id int pk) baskets(id int pk)
		images(id int pk, article_id int -> shop_article_core.row_id) prices(id int pk, article_id int -> shop_article_core.row_id)
		lines(basket int -> baskets.id, article_id int)`)
	equal(t, "keys", keysOf(s.KeysOf(s.Table("lines"))), "lines.article_id~shop_article_core.row_id lines.basket>baskets.id")
}

func TestMainDate(t *testing.T) {
	for definition, want := range map[string]string{
		"orders(placed_on date null, created_at datetime)":                 "placed_on",
		"orders(buyer_dob date, updated_at datetime, created_at datetime)": "created_at",
		"people(last_update datetime, birth_date date, year_of_exam year)": "birth_date",
	} {
		equal(t, definition, schematest.Define(definition).Tables[0].MainDate().Name, want)
	}
}
