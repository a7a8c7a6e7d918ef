"""Names and colours that the commands, the page and the plots share. It imports nothing."""

MODELS = ("plsa", "lda")
UNITS = ("document", "paragraph", "sentence")

#: A colour for each topic. All are of middle lightness, so they show on white and on black.
COLOURS = (
    "#3b82d6", "#e8862a", "#2fa36b", "#d9475a", "#9067d0",
    "#20adc0", "#c9ad14", "#e070b8", "#96694c", "#7d8a99",
)  # fmt: skip
MOST_TOPICS_UNASKED = len(COLOURS)
