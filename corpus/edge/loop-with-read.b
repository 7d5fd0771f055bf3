A read inside a loop replaces its counter
+[->+<,]>.
