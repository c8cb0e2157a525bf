package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func entry(id, title, status, text string) string {
	return fmt.Sprintf("## %s — %s\n**Status:** %s\n\n%s\n\n", id, title, status, text)
}

func idsOf(hits []Hit) string {
	var ids []string
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return strings.Join(ids, " ")
}

func TestSearchTakesQuestionsInAnyScript(t *testing.T) {
	r := parse(t, "", entry("ADR-0008", "Use C++ for codecs", "Accepted", "Not Rust. See parseFrame and max_size.")+
		entry("ADR-0007", "결제 재시도", "Accepted", "결제는 세 번 재시도한다.")+
		entry("ADR-0006", "金额以分存储", "Accepted", "所有金额都使用整数。")+
		entry("ADR-0005", "在庫の予約", "Accepted", "注文時に在庫を予約する。")+
		entry("ADR-0004", "Хранение корзин", "Accepted", "Корзины хранятся в Redis.")+
		entry("ADR-0003", "Rechnungen signieren", "Accepted", "Jede Rechnung wird geprüft.")+
		entry("ADR-0002", "Retry failed payments", "Accepted", "Three times.")+
		entry("ADR-0001", "Amounts are integer cents", "Accepted", "Money is never a float."))
	for question, want := range map[string]string{
		"what did we decide about money":        "ADR-0001",
		"how should I represent money?":         "ADR-0001",
		"is a payment retried when it fails?":   "ADR-0002",
		"why was adr 2 needed?":                 "ADR-0002",
		"Wie wird eine Rechnung signiert?":      "ADR-0003",
		"что мы решили про корзину?":            "ADR-0004",
		"在庫について何を決めましたか":                        "ADR-0005",
		"我们关于金额的决定是什么":                          "ADR-0006",
		"결제를":                                   "ADR-0007",
		"c++":                                   "ADR-0008",
		"frame sizes":                           "ADR-0008",
		"c#":                                    "",
		"what did we decide about the weather?": "",
		"?!":                                    "",
	} {
		if got := idsOf(Search(r, question)); got != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}

func TestASuccessorComesBeforeWhatItReplaced(t *testing.T) {
	r := parse(t, "", entry("ADR-0001", "Keep carts in Redis", "Superseded by ADR-0002", "Carts, carts, carts.")+
		entry("ADR-0002", "Keep carts in Valkey", "Superseded by ADR-0003", "Carts.")+
		entry("ADR-0003", "Keep carts in the orders database", "Accepted", "One table, with a row for each line."))
	hits := Search(r, "carts")
	if got := idsOf(hits); got != "ADR-0003 ADR-0001 ADR-0002" || !hits[0].InForce || hits[1].InForce || hits[1].Successors[0] != "ADR-0003" {
		t.Errorf("got %+v", hits)
	}
	if got := idsOf(Search(r, "ADR-0001")); got != "ADR-0001" {
		t.Errorf("by its id: %s", got)
	}
}

func TestAnRFCAndItsADRTakeOnePlaceAtTheTop(t *testing.T) {
	r := parse(t, entry("RFC-0002", "Expire carts", "Open", "After a week.")+entry("RFC-0001", "Keep carts", "Promoted → ADR-0001", "Carts, carts."),
		entry("ADR-0002", "Sessions", "Accepted", "They hold no cart.")+entry("ADR-0001", "Keep carts", "Accepted", "Carts stay."))
	if got := idsOf(Search(r, "carts")); got != "ADR-0001 RFC-0002 ADR-0002 RFC-0001" {
		t.Error(got)
	}
}

func TestAnUnmergedRevisionIsFoundOnce(t *testing.T) {
	r := parse(t, entry("RFC-0001", "Keep carts", "Open", "In Redis."), "")
	revised, _ := register.ParseRFC(entry("RFC-0001", "Keep carts", "Open", "In Valkey."))
	for _, words := range []string{"valkey", "redis", "carts"} {
		if got := idsOf(Search(r, words, revised)); got != "RFC-0001" {
			t.Errorf("%s: %q", words, got)
		}
	}
}

func TestForListsWhatAppliesAndThenWhatMentions(t *testing.T) {
	r := parse(t, "", entry("ADR-0006", "Folder", "Accepted", "All of **billing/** is Go, unlike [the page](../../web/index.html).")+
		entry("ADR-0005", "File", "Accepted", "Rates live in `billing/tax/vat.go`.")+
		entry("ADR-0004", "Prose", "Accepted", "We do billing monthly and/or weekly. See rebilling/tax and main.go.")+
		entry("ADR-0003", "Schema", "Accepted", "**Applies to.** `*.sql`, `billing/tax/**`")+
		entry("ADR-0002", "Cents", "Accepted", "**Applies to.** `billing/**`")+
		entry("ADR-0001", "Floats", "Superseded by ADR-0002", "**Applies to.** `billing/**`"))
	for paths, want := range map[string]string{
		"billing/tax/vat.go":      "3 applies to billing/tax/**; 2 applies to billing/**; 5 mentions billing/tax/vat.go; 6 mentions billing/",
		"billing/a.go":            "2 applies to billing/**; 6 mentions billing/",
		"billing/":                "3 applies to billing/tax/**; 2 applies to billing/**; 5 mentions billing/tax/vat.go; 6 mentions billing/",
		"db/1.sql web/index.html": "3 applies to *.sql; 6 mentions ../../web/index.html",
		"cmd/main.go":             "4 mentions main.go",
		"web/vat.go and/x":        "",
	} {
		var got []string
		for _, row := range For(r, strings.Fields(paths)) {
			got = append(got, row.ID[len("ADR-000"):]+" "+row.Why())
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q", paths, got)
		}
	}
}

func TestOneSharedWordIsEnoughOnlyOnTheSubject(t *testing.T) {
	r := parse(t, "", entry("ADR-0002", "Flyway migrations", "Accepted", "Each has a number.")+
		entry("ADR-0001", "Drop the broker", "Accepted", "It needs a key. "+strings.Repeat("Jobs wait in a table. ", 100)+"Kafka goes."))
	for question, want := range map[string]string{
		"how do I write a migration?":         "ADR-0002",
		"liquibase or alembic for migrations": "ADR-0002",
		"damals haben wir Flyway gewählt":     "ADR-0002",
		"who maintains Kafka?":                "ADR-0001",
		"key":                                 "ADR-0001",
		"zebra migration season":              "",
		"where is the garage key?":            "",
	} {
		if got := idsOf(Search(r, question)); got != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}
