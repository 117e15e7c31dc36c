package main

import (
	"regexp"
	"strings"

	"github.com/simdsgd/simdsgd/harness"
)

// optionName matches an option as the library names it, such as Options.Label or Config.Loss=squared.
// It also matches quoted text, which is the user's own and must stay as it is.
var optionName = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b(?:Options|Config)\.(Label|Drop|Positive|Missing|Scale|Header|Decimal|Storage|Loss|Precision)\b=?`)

// asFlags rewords the options in a message from the library as flags.
func asFlags(message string) string {
	return optionName.ReplaceAllStringFunc(message, func(match string) string {
		if match[0] == '"' {
			return match
		}
		_, name, _ := strings.Cut(match, ".")
		return "--" + strings.ReplaceAll(strings.ToLower(name), "=", " ")
	})
}

// wordAsFlags applies [asFlags] to what the results say about their data.
func wordAsFlags(results []harness.Result) {
	for _, r := range results {
		for _, messages := range [][]string{r.Data.Notes, r.Data.Warnings} {
			for i, message := range messages {
				messages[i] = asFlags(message)
			}
		}
	}
}
