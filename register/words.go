package register

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The tables here hold the words of files in folders, which other tools and other
// languages have shaped. Each row is a meaning, and its spellings in lower case.

// fieldLabels gives the fields that are read.
var fieldLabels = bySpelling(map[string]string{
	"status":   "status,statut,estado,stato,statu,durum,статус,ステータス,状態,状态,狀態,상태",
	"date":     "date,decision date,date decided,datum,fecha,data,tarih,дата,日付,日期,날짜",
	"raised":   "raised,start date,start_date,created,creation date,erstellt",
	"deciders": "deciders,decider,decision makers,decided by,approved by,approvers,entscheider,décideurs,decisores,decisori,beslissers,決定者,决策者,결정자",
	"title":    "title,titel,titre,título,titolo,タイトル,标题,제목",
})

// partLabels gives the parts of an ADR that have other names than in partNamed.
var partLabels = bySpelling(map[string]string{
	"summary":      "zusammenfassung,résumé,resumen,resumo,samenvatting,概要,摘要,요약",
	"context":      "kontext,kontext und problemstellung,hintergrund,contexte,contexto,contesto,контекст,コンテキスト,背景,上下文,맥락,배경",
	"decision":     "entscheidung,décision,decisión,decisão,decisione,besluit,beslissing,решение,決定,決定事項,决策,决定,결정",
	"rationale":    "begründung,justification,justificación,理由",
	"alternatives": "alternativen,optionen,alternativas,opciones,opções,opzioni,alternatieven,альтернативы,代替案,备选方案,대안",
	"consequences": "konsequenzen,auswirkungen,conséquences,consecuencias,consequências,conseguenze,gevolgen,последствия,結果,影響,后果,影响,결과",
})

// sectionLabels are further headings that are never a file's title.
var sectionLabels = bySpelling(map[string]string{
	"section": "introduction,overview,table of contents,contents,basic example,detailed design,goals,description,problem statement,tl;dr",
})

func bySpelling[M ~string](rows map[M]string) func() map[string]M {
	return sync.OnceValue(func() map[string]M {
		meanings := map[string]M{}
		for meaning, words := range rows {
			for word := range strings.SplitSeq(words, ",") {
				meanings[word] = meaning
			}
		}
		return meanings
	})
}

// The statuses that rulings write, as columns of statusLanguages.
const (
	statusProposed = iota
	statusAccepted
	statusRejected
	statusDeferred
	statusSuperseded
	statusDeprecated
)

// statusLanguages has a row for each language. The first gives the meanings.
var statusLanguages = [][6]string{
	{"proposed", "accepted", "rejected", "deferred", "superseded", "deprecated"},
	{"vorgeschlagen", "angenommen", "abgelehnt", "zurückgestellt", "ersetzt", "veraltet"},
	{"entwurf", "akzeptiert", "verworfen", "zurückgestellt", "abgelöst", "veraltet"},
	{"offen", "beschlossen", "abgelehnt", "zurückgestellt", "ersetzt", "veraltet"},
	{"proposé", "accepté", "rejeté", "reporté", "remplacé", "obsolète"},
	{"proposée", "acceptée", "rejetée", "reportée", "remplacée", "obsolète"},
	{"propuesto", "aceptado", "rechazado", "aplazado", "reemplazado", "obsoleto"},
	{"propuesta", "aceptada", "rechazada", "aplazada", "reemplazada", "obsoleta"},
	{"proposto", "aceito", "rejeitado", "adiado", "substituído", "obsoleto"},
	{"proposto", "accettato", "rifiutato", "rinviato", "sostituito", "deprecato"},
	{"voorgesteld", "geaccepteerd", "afgewezen", "uitgesteld", "vervangen", "verouderd"},
	{"предложено", "принято", "отклонено", "отложено", "заменено", "устарело"},
	{"提案中", "承認済み", "却下", "保留", "置換済み", "非推奨"},
	{"提案", "承認", "却下", "保留", "置換", "廃止"},
	{"提议", "已接受", "已拒绝", "已搁置", "已取代", "已弃用"},
	{"제안됨", "승인됨", "거부됨", "보류됨", "대체됨", "폐기됨"},
}

// statusStates says where a proposal stands, by its status in English.
var statusStates = bySpelling(map[State]string{
	Open:      "proposed,draft,in review,under review,open,pending,wip,in progress,in discussion,under discussion,discussion,review,undecided",
	Promoted:  "accepted,approved,adopted,decided,active,final,implemented,released,promoted,amended,superseded,partly superseded,partially superseded,superseded in part,partly accepted,partially accepted,deprecated,obsolete,retired",
	Withdrawn: "rejected,withdrawn,declined,abandoned",
	Parked:    "deferred,on hold,parked,postponed",
})

// statusMeanings gives the English of each status that is known.
var statusMeanings = sync.OnceValue(func() map[string]string {
	meanings := map[string]string{"superceded": "superseded"}
	for phrase := range statusStates() {
		meanings[phrase] = phrase
	}
	for _, row := range statusLanguages {
		for i, word := range row {
			meanings[word] = statusLanguages[0][i]
		}
	}
	return meanings
})

// status is the words that open a status field.
type status struct {
	at      span   // of the words, in the field's value
	written string // in lower case
	phrase  string // in English if it is known, and else as written
	state   State
}

// readStatus takes the longest known status that opens a value, or else its first
// words. own holds a team's own statuses.
func readStatus(value string, own map[string]State) status {
	const mostWords = 4
	start := len(value) - len(strings.TrimLeftFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && r != '~' && r != '\n' }))
	found := status{at: span{start, start}, state: Unknown}
	for at, n, written := start, 0, ""; n < mostWords; n++ {
		end := len(value) - len(strings.TrimLeftFunc(value[at:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }))
		word := strings.ToLower(value[at:end])
		if word == "" || n > 0 && (word == "by" || word == "adr" || word == "rfc") {
			break
		}
		written = joinSome(" ", written, word)
		if state, mapped := own[written]; mapped {
			found = status{span{start, end}, written, written, state}
		} else if phrase, known := statusMeanings()[written]; known {
			found = status{span{start, end}, written, phrase, statusStates()[phrase]}
		} else if found.state == Unknown || n == 1 && describesNext(found.written, word) && own[found.written] == "" {
			found = status{span{start, end}, written, written, Unknown}
		}
		if at = skipRunes(value, end, "-_"+headSpaces); at == end {
			break
		}
	}
	return found
}

// describesNext reports whether a status is only the adjective of the word after it.
// "Final comment period" and "Active discussion" are no decisions, and "Active since May" is.
func describesNext(status, next string) bool {
	return (status == "final" || status == "active") && !slices.Contains([]string{"since", "as", "on", "from", "until", "in", "for", "and", "but"}, next)
}

// capitalizedLike gives words the case of another value.
func capitalizedLike(words, other string) string {
	model, _ := utf8.DecodeRuneInString(other)
	first, size := utf8.DecodeRuneInString(words)
	switch {
	case !unicode.IsUpper(model) || size == 0:
		return words
	case other == strings.ToUpper(other):
		return strings.ToUpper(words)
	}
	return string(unicode.ToUpper(first)) + words[size:]
}
