The head ends in a place that depends on the input
+>++>+++>>,[<]<.>>>>>>+>++>+++>>,[<]<.
