# Hashes, strings and regular expressions.
my %lengths;
for my $i (1 .. 3000000) {
    my $word = "w" . ($i * 7919 % 50021);
    $word =~ s/1/x/;
    $lengths{$word} += length $word;
}
print scalar(keys %lengths), "\n";
