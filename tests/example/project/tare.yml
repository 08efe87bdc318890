build: make -j"$TARE_JOBS" CFLAGS='-O2 -g'
benchmarks:
  - name: prose
    setup: ./make-text 400000 2000 > text
    run: ./words < text
  - name: dictionary
    setup: ./make-text 100000 50000 > text
    run: ./words < text
