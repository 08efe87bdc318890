/* markups.h - the ways in which a page can be written. page.h says what a Markup does. */
#pragma once

typedef struct Markup Markup;

extern const Markup text_markup, coloured_markup, markdown_markup, remarkup_markup;
extern const Markup unfolded_markdown_markup; /* For where HTML shows as text. */
