package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
)

// UserID is a person's id in the chat service.
type UserID = message.UserID

// Person is whoever acted or wrote. Someone known only from git has no ID.
type Person struct {
	ID   UserID `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Outsider marks guests, bots and people of other organisations.
	Outsider bool `json:"outsider,omitempty"`
	// Areas is set on the maker of a ruling, in a register that has areas. It names
	// those of which they were then an approver, with spaces between; * is the register.
	Areas string `json:"areas,omitempty"`
}

func (p Person) is(other Person) bool {
	if p.ID != "" || other.ID != "" {
		return p.ID == other.ID
	}
	return p.Name == other.Name
}

// actors lists those who made the acts, each once.
func actors(acts []Event) []Person {
	var people []Person
	for _, act := range acts {
		people = addPeople(people, act.By)
	}
	return people
}

// addPeople adds people to a list, each once.
func addPeople(people []Person, more ...Person) []Person {
	for _, who := range more {
		if !slices.ContainsFunc(people, who.is) {
			people = append(slices.Clip(people), who)
		}
	}
	return people
}

// userIDs lists those of the people who are known in the chat service.
func userIDs(people []Person) []UserID {
	var known []UserID
	for _, who := range people {
		if who.ID != "" {
			known = append(known, who.ID)
		}
	}
	return known
}

// peopleOf returns people of whom only the ids are known.
func peopleOf(ids []UserID) []Person {
	var people []Person
	for _, id := range ids {
		people = append(people, Person{ID: id, Name: string(id)})
	}
	return people
}

// without returns the people but for one.
func without(people []Person, but Person) []Person {
	return slices.DeleteFunc(slices.Clone(people), but.is)
}

// others returns the people who can be notified, but for one.
func others(people []Person, but Person) []Person {
	return slices.DeleteFunc(slices.Clone(people), func(who Person) bool { return who.ID == "" || who.is(but) })
}

// mention names people, and notifies those who are known in the chat service.
func mention(people ...Person) message.Line {
	var line message.Line
	for i, who := range people {
		if i > 0 {
			line = line.Say(" ")
		}
		line = append(line, message.Span{Text: who.Name, User: who.ID})
	}
	return line
}

// names lists people without notifying them.
func names(people []Person) string {
	words := make([]string, len(people))
	for i, who := range people {
		words[i] = who.Name
	}
	return message.And(words)
}
