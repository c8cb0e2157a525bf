package fakeslack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// fill types into a view's fields as Slack's client would. It returns the
// view's state.values, and the complaints that would stop the client sending.
func (s *Server) fill(blocks []blockkit.Object, typed map[string]string) (values body, complaints map[string]string) {
	values, complaints = body{}, map[string]string{}
	for _, control := range blockkit.Controls(blocks) {
		element, id := control.Element, control.Block.Str("block_id")
		if kind := element.Str("type"); kind == "button" || kind == "overflow" {
			continue
		}
		text, given := typed[id]
		if !given {
			text = initial(element)
		}
		value, complaint := fieldValue(element, text)
		if text == "" && control.IsInput() && !control.Block.Bool("optional") {
			complaint = "Please complete this required field."
		}
		if s.variant.EmojiAsNames && element.Str("type") == "plain_text_input" {
			value["value"] = orNull(emojiNames.Replace(text))
		}
		if complaint != "" {
			complaints[id] = complaint
		}
		value["type"] = element["type"]
		inBlock, ok := values[id].(body)
		if !ok {
			inBlock = body{}
			values[id] = inBlock
		}
		inBlock[element.Str("action_id")] = value
	}
	return values, complaints
}

func initial(element blockkit.Object) string {
	var chosen []string
	for _, option := range element.InitialOptions() {
		chosen = append(chosen, option.Str("value"))
	}
	return cmp.Or(element.Str("initial_value"), element.Str("initial_date"), strings.Join(chosen, ","))
}

func fieldValue(element blockkit.Object, text string) (value body, complaint string) {
	switch element.Str("type") {
	case "plain_text_input":
		return body{"value": orNull(text)}, checkLength(element, text)
	case "datepicker":
		if _, err := time.Parse(time.DateOnly, text); text != "" && err != nil {
			complaint = "Please enter a valid date."
		}
		return body{"selected_date": orNull(text)}, complaint
	}
	chosen, complaint := choose(element, text)
	return selection(element, chosen), complaint
}

// orNull is how Slack sends a field that was left empty.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func checkLength(input blockkit.Object, text string) string {
	length, least, most := utf8.RuneCountInString(text), input.Int("min_length"), cmp.Or(input.Int("max_length"), 3000)
	switch {
	case length > most:
		return fmt.Sprintf("Please enter no more than %d characters.", most)
	case length > 0 && length < least:
		return fmt.Sprintf("Please enter at least %d characters.", least)
	case !input.Bool("multiline") && strings.ContainsAny(text, "\r\n"):
		return "This field takes one line."
	}
	return ""
}

func takesSeveral(element blockkit.Object) bool {
	return element.Str("type") == "checkboxes" || element.Str("type") == "multi_static_select"
}

// choose reads values with commas between.
func choose(element blockkit.Object, text string) (chosen []blockkit.Object, complaint string) {
	if text == "" {
		return nil, ""
	}
	options := element.Options()
	index := func(value string) int {
		return slices.IndexFunc(options, func(o blockkit.Object) bool { return o.Str("value") == value })
	}
	if i := index(text); i >= 0 { // a value may hold a comma itself
		return options[i : i+1], ""
	}
	for value := range strings.SplitSeq(text, ",") {
		i := index(strings.TrimSpace(value))
		if i < 0 {
			return nil, fmt.Sprintf("%q is not one of the choices.", value)
		}
		chosen = append(chosen, options[i])
	}
	most := 1
	if takesSeveral(element) {
		most = cmp.Or(element.Int("max_selected_items"), len(options))
	}
	if len(chosen) > most {
		return nil, fmt.Sprintf("Please choose no more than %d.", most)
	}
	return chosen, ""
}

func selection(element blockkit.Object, chosen []blockkit.Object) body {
	switch {
	case takesSeveral(element):
		return body{"selected_options": append([]blockkit.Object{}, chosen...)}
	case len(chosen) == 0:
		return body{"selected_option": nil}
	}
	return body{"selected_option": chosen[0]}
}
