all: words make-text

words: words.o table.o

words.o table.o: table.h
