Reverses each line of a text
Generated from corpus/internal/workloads; do not edit

>,[----------[++++++++++>,----------]<[.[-]<]++++++++++.[-]>,]
