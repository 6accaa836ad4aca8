package models

import "unicode"

// EstimateTokens guesses how many tokens the models read for a text, which is what their time depends on.
// Prose has one for four or five bytes, and a table of numbers nearly one for each.
func EstimateTokens(text string) (tokens int) {
	const lettersPerToken = 5
	letters := 0
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			if letters++; letters%lettersPerToken == 1 {
				tokens++
			}
		case 'A' <= r && r <= 'Z':
			tokens, letters = tokens+1, 1
		case unicode.IsSpace(r):
			letters = 0
		default:
			tokens, letters = tokens+1, 0
		}
	}
	return tokens
}
