// Package templates holds the text that invgen embeds.
package templates
