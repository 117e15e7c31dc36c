package parsed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// labels is the labels of a batch, as they were read.
type labels struct {
	numbers []float64        // for a word, its position in words
	words   []string         // each spelling once
	codes   map[string]int32 // the position of each in words
	isWord  []bool           // no longer than it takes to reach the last word
	// The first line with each kind of label, or 0.
	numberLine, wordLine int
}

func (l *labels) add(label Label, line int) {
	if label.Word == nil {
		l.numbers, l.numberLine = append(l.numbers, label.Number), cmp.Or(l.numberLine, line)
		return
	}
	if l.codes == nil {
		l.codes, l.wordLine = map[string]int32{}, line
	}
	code, known := l.codes[string(label.Word)]
	if !known {
		code, l.words = int32(len(l.words)), append(l.words, string(label.Word))
		l.codes[l.words[code]] = code
	}
	l.isWord = append(append(l.isWord, make([]bool, len(l.numbers)-len(l.isWord))...), true)
	l.numbers = append(l.numbers, float64(code))
}

func (l *labels) bytes() int {
	bytes := 8*len(l.numbers) + len(l.isWord)
	for _, word := range l.words {
		bytes += 64 + len(word)
	}
	return bytes
}

// numberWords sets r.Words, and makes each label its position there. Words that differ only in
// case are one. A mixture of words and numbers is more likely damage than intent, so it is an
// error unless mixed is set. Then all the numbers count as one more word.
func (r *Rows[T]) numberWords(mixed bool) error {
	var numberLine, wordLine int
	var firstWord string
	spelling := map[string]string{} // the first, by the word in lower case
	for _, b := range r.blocks {
		numberLine, wordLine = cmp.Or(numberLine, b.labels.numberLine), cmp.Or(wordLine, b.labels.wordLine)
		for _, word := range b.labels.words {
			key := strings.ToLower(word)
			firstWord, spelling[key] = cmp.Or(firstWord, word), cmp.Or(spelling[key], word)
		}
	}
	if wordLine == 0 {
		return nil
	}
	keys := slices.Sorted(maps.Keys(spelling))
	for _, key := range keys {
		r.Words = append(r.Words, spelling[key])
	}
	if numberLine != 0 {
		if !mixed {
			return message.AtLine(wordLine, fmt.Errorf("the label %s is a word, but that of line %d is a number; if both are classes, name the word with Options.Positive", message.Quote(firstWord), numberLine))
		}
		r.Words = append(r.Words, "any number")
	}
	for _, b := range r.blocks {
		l := &b.labels
		positions := make([]int, len(l.words))
		for code, word := range l.words {
			positions[code], _ = slices.BinarySearch(keys, strings.ToLower(word))
		}
		for row, code := range l.numbers {
			l.numbers[row] = float64(len(keys))
			if row < len(l.isWord) && l.isWord[row] {
				l.numbers[row] = float64(positions[int(code)])
			}
		}
	}
	return nil
}

// MapLabels replaces each label, which is not yet rounded, with what change returns for it.
func (r *Rows[T]) MapLabels(change func(float64) float64) {
	for _, b := range r.blocks {
		for row, label := range b.labels.numbers {
			b.labels.numbers[row] = change(label)
		}
	}
}
