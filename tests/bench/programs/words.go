// Maps, strings and garbage collection.
package main

import (
	"fmt"
	"sort"
	"strconv"
)

func main() {
	counts := map[string]int{}
	for i := 0; i < 5000000; i++ {
		counts[strconv.Itoa(i*7919%200003)]++
	}

	var words []string
	for word := range counts {
		words = append(words, word)
	}
	sort.Strings(words)
	fmt.Println(len(words), words[5])
}
