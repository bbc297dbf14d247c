package templates

import "embed"

// Scaffold holds, under the folder scaffold, a text/template for each file that
// invgen init writes: its path in the user's module, with .tmpl at the end.
//
//go:embed scaffold
var Scaffold embed.FS
