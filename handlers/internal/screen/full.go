package screen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/slack-go/slack"
)

// maxPage is the weight of a page, which keeps a view under Slack's 250 kB.
const maxPage = 30000

// Full draws one page, counted from zero, of all that a card has only the start of.
func Full(s Subject, page int) slack.ModalViewRequest {
	doc := heading(s.Title)
	for _, c := range s.Confirms {
		doc = append(doc, slices.Concat(s.covered(c)...)...)
	}
	doc = append(doc, slices.Concat(s.objections()...)...)
	doc = append(doc, s.sinceHold()...)
	rfc := s.RFC()
	if rfc.Text != "" {
		doc = slices.Concat(doc, s.fields(rfc), s.markdown(rfc.Body()))
	}
	pages := doc.Pages(maxPage)
	page = min(max(page, 0), len(pages)-1)
	all := append(s.byline(rfc), pages[page].Blocks()...)
	turn := func(to int, label string) slack.Block {
		label = fmt.Sprintf("%s (%d of %d)", label, to+1, len(pages))
		return slack.NewActionBlock(s.address().blockID(strconv.Itoa(to)), button(ActionRead, strconv.Itoa(to), label))
	}
	if page > 0 {
		all = append([]slack.Block{turn(page-1, "Previous page")}, all...)
	}
	if page < len(pages)-1 {
		all = append(all, turn(page+1, "Next page"))
	}
	return modal(s.shortID(), all)
}
