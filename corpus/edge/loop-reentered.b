A loop that follows a loop is dead only if its cell is the same
,>,<[-]>[.-][.]<+[.-]
