package defs

import "context"

// Text is the arguments of most tools.
type Text struct {
	Text string `json:"text"`
}

// Echo repeats text.
//
//inv:tool echo
//inv:alias say
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:meta com.example/tier "free"
//inv:meta insiders ui {"resourceUri": "ui://echo"}
func (s *Store) Echo(_ context.Context, in Text) (string, error) {
	s.record(in)
	return in.Text, nil
}

// Browse lists what is public.
//
//inv:tool browse
//inv:toolsets notes
//inv:access read
//inv:scopes catalog
func Browse(context.Context) (string, error) { return "browsed", nil }

// ReadNote reads a note.
//
//inv:tool read_note
//inv:toolsets notes
//inv:access read
//inv:scopes notes:read
func (s *Store) ReadNote(context.Context) (Text, error) {
	s.record("read_note")
	return Text{"<a note>"}, nil
}

// WriteNote writes a note.
//
//inv:tool write_note
//inv:alias save_note
//inv:toolsets notes
//inv:access write
//inv:scopes notes:write
func (s *Store) WriteNote(context.Context) (string, error) {
	s.record("write_note")
	return "written", nil
}

// SearchExactly finds exact matches.
//
//inv:tool search
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:features !fuzzy
func SearchExactly(context.Context) (string, error) { return "exact", nil }

// SearchFuzzily finds near matches.
//
//inv:tool search
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:features fuzzy
func SearchFuzzily(context.Context) (string, error) { return "fuzzy", nil }

// Debug is behind a flag that no request can turn on.
//
//inv:tool debug
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:features internal
func Debug(context.Context) (string, error) { return "debugged", nil }

// Draft is for insiders.
//
//inv:tool draft
//inv:toolsets notes
//inv:access write
//inv:scopes none
//inv:insiders
//inv:features preview
func Draft(context.Context) (string, error) { return "drafted", nil }

// Enter needs an open door.
//
//inv:tool enter
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:enabled DoorIsOpen
func Enter(context.Context) (string, error) { return "entered", nil }

// Link needs a recent client that can open URLs.
//
//inv:tool link
//inv:toolsets notes
//inv:access read
//inv:scopes none
//inv:requires protocol 2026-07-28
//inv:requires elicitation url
func Link(context.Context) (string, error) { return "linked", nil }

// Modern needs the newest protocol.
//
//inv:tool modern
//inv:toolsets lab
//inv:access read
//inv:scopes none
//inv:requires protocol 2026-07-28
func Modern(context.Context) (string, error) { return "modern", nil }

// Wipe deletes everything.
//
//inv:tool wipe
//inv:title Wipe everything
//inv:toolsets admin
//inv:access destructive
//inv:scopes notes:write admin|audit
//inv:hints idempotent closed-world
func (s *Store) Wipe(context.Context) (string, error) {
	s.record("wipe")
	return "wiped", nil
}

// Region is an argument that is mirrored in a header.
type Region struct {
	Region string `json:"region" header:"Region"`
}

// Locate says where it runs.
//
//inv:tool locate
//inv:toolsets admin
//inv:access read
//inv:scopes none
func (s *Store) Locate(_ context.Context, in Region) (string, error) {
	s.record(in)
	return in.Region, nil
}
