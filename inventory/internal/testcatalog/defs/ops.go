package defs

import (
	"context"
	"fmt"
)

// Ops has tools for what a server in production needs.
//
//inv:toolset
const Ops = "ops"

// ViewBoard shows a board.
//
//inv:tool board
//inv:toolsets ops
//inv:access read
//inv:scopes none
func ViewBoard(context.Context) (string, error) { return "viewed", nil }

// EditBoard shows or changes a board.
//
//inv:tool board
//inv:toolsets ops
//inv:access write
//inv:scopes notes:write
func EditBoard(context.Context) (string, error) { return "edited", nil }

// HasRun reports whether any handler has run since the runs were last taken.
func (s *Store) HasRun(context.Context) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.runs) > 0, nil
}

// Undo is there only while there is something to undo.
//
//inv:tool undo
//inv:toolsets ops
//inv:access read
//inv:scopes none
//inv:enabled Store.HasRun
func Undo(context.Context) (string, error) { return "undone", nil }

// Dawdle runs until its time is up.
//
//inv:tool dawdle
//inv:toolsets ops
//inv:access write
//inv:scopes none
//inv:timeout 20ms
func Dawdle(ctx context.Context) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

// Shred destroys a note.
//
//inv:tool shred
//inv:toolsets ops
//inv:access destructive
//inv:scopes none
//inv:confirm Shred it for good?
func (s *Store) Shred(_ context.Context, in Text) (string, error) {
	s.record(in)
	return "shredded " + in.Text, nil
}

// Chart draws a chart.
//
//inv:tool chart
//inv:toolsets ops
//inv:access read
//inv:scopes none
//inv:ui chart_page
func Chart(context.Context) (string, error) { return "charted", nil }

// ChartPage shows a chart.
//
//inv:resource chart_page ui://chart
//inv:toolsets ops
//inv:scopes audit
//inv:meta ui {"csp": {"connectDomains": ["https://data.example"]}}
func ChartPage(context.Context) (string, error) { return "<!doctype html>", nil }

// User serves any user.
//
//inv:resource user users://u/{id}
//inv:toolsets ops
//inv:scopes none
func User(_ context.Context, in struct {
	ID int `json:"id"`
}) (string, error) {
	return fmt.Sprint("user ", in.ID), nil
}

// Root is for admins, though [User] matches its URI too.
//
//inv:resource root users://u/1
//inv:toolsets admin
//inv:scopes none
func Root(context.Context) (string, error) { return "root", nil }
