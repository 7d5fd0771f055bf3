Nested loops that multiply three cells
,>,>,<<[->[->[->+>+<<]>[-<+>]>>+<<<<]>>>>[-<<<<+>>>>]<<<<<]>>>>.
