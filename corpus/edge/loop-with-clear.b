A clear inside a loop happens only if the loop is entered
,>+++<[->[-]+<]>.>,>+++<[->[-]+<]>.
