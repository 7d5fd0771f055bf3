Reads at the end of input into known and unknown cells
,.,.>+++,.>,.+,.>+++++,,.
