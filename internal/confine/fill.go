package confine

import "github.com/go-json-experiment/json/jsontext"

// takesDefault reports whether there is a default for a place that was given no value.
func (s *scan) takesDefault(p *place) bool {
	return p.bound && !p.rounds(s.Default, true) && s.admit(p, s.Default)
}

// addDefault writes a bound argument at the end of the object that has just been read, after so many members.
func (s *scan) addDefault(p *place, members int) {
	s.copyUpTo(s.in.At - len("}"))
	if members > 0 {
		s.filled = append(s.filled, ',')
	}
	s.filled, _ = jsontext.AppendQuote(s.filled, p.name) // it was read from JSON
	s.filled = p.appendValue(append(s.filled, ':'), s.Default)
}

// replaceWithDefault writes a bound argument's value in place of the next one.
func (s *scan) replaceWithDefault(p *place) error {
	s.copyUpTo(s.in.At)
	_, err := s.skip()
	s.filled, s.copied = p.appendValue(s.filled, s.Default), s.in.At
	return err
}

func (s *scan) copyUpTo(offset int) {
	if s.filled == nil {
		const usualAddition = 64
		s.filled = make([]byte, 0, len(s.in.Text)+usualAddition)
	}
	s.filled, s.copied = append(s.filled, s.in.Text[s.copied:offset]...), offset
}

// appendValue appends a value as JSON of the type that a bound place has.
func (p *place) appendValue(out []byte, value string) []byte {
	if p.isList {
		out = append(out, '[')
	}
	if p.takes&text == 0 && isInteger(value) {
		out = append(out, value...)
	} else {
		out, _ = jsontext.AppendQuote(out, value) // keeps has refused invalid UTF-8
	}
	if p.isList {
		out = append(out, ']')
	}
	return out
}
