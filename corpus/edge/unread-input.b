Halts with input left over
,.,,.
