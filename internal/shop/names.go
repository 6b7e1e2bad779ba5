package shop

// Every person, firm and product here is made up.

type item struct {
	name  string
	price cents
}

// catalog gives each category a supplier of its own; wholesaler supplies a part of them all.
var catalog = []struct {
	category, supplier, country string
	items                       []item
}{
	{"Electronics", "Hikari Devices", "Japan", []item{
		{"Wireless Headphones", 12900}, {"Bluetooth Speaker", 5900}, {"Mechanical Keyboard", 8900}, {"Wireless Mouse", 2490},
		{"4K Monitor", 32900}, {"USB-C Charger", 1990}, {"Webcam", 4900}, {"Smart Watch", 19900}}},
	{"Kitchen", "Fonderia Belluno", "Italy", []item{
		{"Espresso Machine", 24900}, {"Cast Iron Skillet", 3490}, {"Bread Knife", 2900}, {"Coffee Grinder", 4450},
		{"Electric Kettle", 3900}, {"Cutting Board", 1850}, {"Stand Mixer", 27900}}},
	{"Furniture", "Birkelund Works", "Sweden", []item{
		{"Standing Desk", 44900}, {"Ergonomic Chair", 28900}, {"Oak Bookshelf", 17900}, {"Floor Lamp", 6900},
		{"Coffee Table", 14900}, {"Bar Stool", 7900}}},
	{"Outdoors", "Tamarack Gear", "Canada", []item{
		{"Camping Tent", 18900}, {"Sleeping Bag", 8450}, {"Hiking Backpack", 7490}, {"Water Bottle", 1490},
		{"Head Torch", 2250}, {"Trekking Poles", 4200}, {"Hammock", 3800}}},
	{"Clothing", "Atelier Vaucluse", "France", []item{
		{"Rain Jacket", 9900}, {"Wool Sweater", 7900}, {"Linen Shirt", 4500}, {"Running Shoes", 10900},
		{"Leather Belt", 3200}, {"Cotton Socks", 890}, {"Winter Scarf", 2600}}},
	{"Stationery", "Feder Papierwerk", "Germany", []item{
		{"Fountain Pen", 3600}, {"Dotted Notebook", 1250}, {"Desk Organiser", 2100}, {"Sketchbook", 1590},
		{"Wall Calendar", 990}, {"Watercolour Set", 2750}}},
	{"Toys", "Little Heron", "United Kingdom", []item{
		{"Wooden Train Set", 4900}, {"Jigsaw Puzzle", 1690}, {"Chess Set", 3900}, {"Teddy Bear", 2200},
		{"Building Blocks", 3450}, {"Kite", 1800}}},
	{"Garden", "Huerta Verde", "Spain", []item{
		{"Watering Can", 1750}, {"Pruning Shears", 2390}, {"Ceramic Planter", 2800}, {"Bird Feeder", 1950},
		{"Lawn Mower", 21900}, {"Solar Lantern", 2450}}},
}

var wholesaler = struct{ name, country string }{"Prairie Wholesale", "United States"}

// markets lists each country's share of the customers, and its cities, first names and last names.
var markets = []struct {
	country             string
	customers           int
	cities, first, last string
}{
	{"United States", 110, "New York,Chicago,Seattle,Austin,Boston,San Francisco",
		"James,Maria,Robert,Linda,Tyler,Ashley,Marcus,Emily,Diego,Hannah,Kevin,Grace,Andre,Megan",
		"Miller,Johnson,Nguyen,Davis,Ramirez,Carter,Brooks,Kim,Foster,Reed,Sullivan,Hayes"},
	{"Germany", 72, "Berlin,Munich,Hamburg,Cologne",
		"Lukas,Anna,Felix,Lena,Jonas,Katrin,Emre,Greta,Stefan,Heike", "Müller,Schmidt,Fischer,Weber,Becker,Wagner,Yilmaz,Koch,Richter,Braun"},
	{"United Kingdom", 66, "London,Manchester,Edinburgh,Bristol",
		"Oliver,Amelia,Harry,Isla,George,Priya,Callum,Freya,Alfie,Imogen", "Smith,Taylor,Patel,Evans,O'Brien,Walker,Hughes,Clarke,Khan,Murray"},
	{"France", 58, "Paris,Lyon,Marseille,Toulouse",
		"Camille,Louis,Chloé,Hugo,Manon,Julien,Inès,Antoine,Margaux,Karim", "Martin,Dubois,Lefèvre,Moreau,Laurent,Girard,Roux,Fontaine,Benali"},
	{"Canada", 44, "Toronto,Vancouver,Montreal",
		"Liam,Olivia,Noah,Avery,Ethan,Claire,Owen,Maya", "Tremblay,Wilson,Singh,Gagnon,Campbell,Chen,Fraser,Roy"},
	{"Spain", 38, "Madrid,Barcelona,Valencia",
		"Lucía,Pablo,Carmen,Javier,Elena,Sergio,Marta", "García,Fernández,López,Navarro,Torres,Molina,Ortega"},
	{"Italy", 34, "Rome,Milan,Turin",
		"Giulia,Marco,Chiara,Luca,Sofia,Matteo,Paola", "Rossi,Bianchi,Romano,Ricci,Greco,Conti,De Luca"},
	{"Japan", 30, "Tokyo,Osaka,Kyoto",
		"Haruto,Yui,Kenji,Sakura,Ren,Aoi", "Sato,Suzuki,Tanaka,Watanabe,Ito,Nakamura,Kobayashi"},
	{"Brazil", 26, "São Paulo,Rio de Janeiro,Curitiba",
		"João,Beatriz,Rafael,Larissa,Thiago,Camila", "Silva,Santos,Oliveira,Costa,Almeida,Pereira"},
	{"Australia", 22, "Sydney,Melbourne,Perth",
		"Jack,Ruby,Lachlan,Zoe,Cooper,Matilda", "Kelly,Thompson,Ryan,Mitchell,Harris,Bennett"},
}

// staff is in the order of their ids. A manager of 0 is none.
var staff = []struct {
	name, title, department string
	salary                  cents
	manager                 int
}{
	{"Helen Okafor", "Director", "Management", 128_000_00, 0},
	{"Victor Lindqvist", "Manager", "Sales", 92_000_00, 1},
	{"Nadia Haddad", "Manager", "Warehouse", 78_000_00, 1},
	{"Tomas Novak", "Manager", "Support", 74_500_00, 1},
	{"Alice Whitfield", "Representative", "Sales", 61_000_00, 2},
	{"Ravi Menon", "Representative", "Sales", 58_500_00, 2},
	{"Ingrid Solberg", "Representative", "Sales", 63_200_00, 2},
	{"Daniel Mensah", "Representative", "Sales", 55_000_00, 2},
	{"Mei Zhang", "Representative", "Sales", 59_800_00, 2},
	{"Peter Kowalski", "Packer", "Warehouse", 39_000_00, 3},
	{"Rosa Delgado", "Packer", "Warehouse", 40_500_00, 3},
	{"Samir Aziz", "Buyer", "Warehouse", 52_000_00, 3},
	{"Fiona Gallagher", "Agent", "Support", 44_000_00, 4},
	{"Leo Brandt", "Agent", "Support", 42_300_00, 4},
}

var shippers = []string{"Swift Parcel", "Bluebird Express", "Meridian Freight"}

// A value that is listed twice is drawn twice as often.
var (
	segments = []string{"consumer", "consumer", "consumer", "consumer", "business", "business", "education"}
	methods  = []string{"credit card", "credit card", "credit card", "debit card", "debit card", "bank transfer", "gift card"}
	ratings  = []int{1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5}
)

var comments = map[int][]string{
	1: {"Broke within a week.", "Nothing like the picture."},
	2: {"Feels cheap for the price.", "Arrived scratched."},
	3: {"Does the job.", "Fine, but delivery was slow."},
	4: {"Good value.", "Well made and arrived on time."},
	5: {"Excellent, would buy again.", "Better than I'd hoped."},
}
