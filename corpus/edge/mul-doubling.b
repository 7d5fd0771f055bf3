A loop that doubles a cell is not a multiplication
,>+<[->[->++<]>[-<+>]<<]>.
