package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// labelColumn is the labels of a batch, which may be numbers or words.
type labelColumn[T simdsgd.Float] struct {
	numbers []T              // for a word, its entry in codes
	codes   map[string]int32 // numbers the words from 0
	isWord  []bool           // no longer than it takes to reach the last word
	// The first line with each kind of label, or 0.
	numberLine, wordLine int
	// For a column that may yet prove a feature: why it cannot be the label, and why it cannot be a feature.
	notLabel, notFeature error
}

// add appends word, or number if that is nil.
func (c *labelColumn[T]) add(number T, word []byte, line int) {
	if word != nil {
		c.addWord(word, line)
	} else {
		c.addNumber(number, line)
	}
}

func (c *labelColumn[T]) addNumber(label T, line int) {
	if c.numberLine == 0 {
		c.numberLine = line
	}
	c.numbers = append(c.numbers, label)
}

func (c *labelColumn[T]) addWord(word []byte, line int) {
	if c.codes == nil {
		c.codes, c.wordLine = map[string]int32{}, line
	}
	code, known := c.codes[string(word)]
	if !known {
		code = int32(len(c.codes))
		c.codes[string(word)] = code
	}
	c.isWord = append(append(c.isWord, make([]bool, len(c.numbers)-len(c.isWord))...), true)
	c.numbers = append(c.numbers, T(code))
}

func (c *labelColumn[T]) wordBytes() int {
	bytes := len(c.isWord)
	for word := range c.codes {
		bytes += 48 + len(word)
	}
	return bytes
}

func (c *labelColumn[T]) hasWordAt(row int) bool { return row < len(c.isWord) && c.isWord[row] }

// spellings returns the words by their codes.
func (c *labelColumn[T]) spellings() []string {
	words := make([]string, len(c.codes))
	for word, code := range c.codes {
		words[code] = word
	}
	return words
}

// numberWords returns the words among the labels, sorted, and makes each label
// its position among them. It returns nil if all labels are numbers. A mixture is
// more likely damage than intent, so it is an error unless mixed is set.
func numberWords[T simdsgd.Float](blocks []*block[T], mixed bool) ([]string, error) {
	var numberLine, wordLine int
	var firstWord string
	for _, b := range blocks {
		c := &b.labels[0]
		if numberLine = cmp.Or(numberLine, c.numberLine); wordLine == 0 && c.wordLine != 0 {
			wordLine, firstWord = c.wordLine, c.spellings()[0]
		}
	}
	if wordLine == 0 {
		return nil, nil
	}
	if numberLine != 0 && !mixed {
		return nil, atLine(wordLine, fmt.Errorf("the label %s is a word, but that of line %d is a number; if both are classes, name the word with --positive", quote(firstWord), numberLine))
	}
	position := map[string]int{}
	for _, b := range blocks {
		c := &b.labels[0]
		if c.numberLine != 0 {
			c.spellNumbers()
		}
		for word := range c.codes {
			position[word] = 0
		}
	}
	if len(position) > 1<<24 { // beyond the whole numbers of a float32
		return nil, fmt.Errorf("the labels are %s, too many for classes", count(len(position), "different word"))
	}
	words := slices.Sorted(maps.Keys(position))
	for i, word := range words {
		position[word] = i
	}
	for _, b := range blocks {
		c := &b.labels[0]
		positions := make([]T, len(c.codes))
		for word, code := range c.codes {
			positions[code] = T(position[word])
		}
		for row, code := range c.numbers {
			c.numbers[row] = positions[int(code)]
		}
	}
	return words, nil
}

// spellNumbers turns the labels that are numbers into words.
func (c *labelColumn[T]) spellNumbers() {
	var spelled labelColumn[T]
	words := c.spellings()
	for row, label := range c.numbers {
		if c.hasWordAt(row) {
			spelled.addWord([]byte(words[int(label)]), c.wordLine)
		} else {
			spelled.addWord(appendNumber(nil, label), c.numberLine)
		}
	}
	*c = spelled
}
