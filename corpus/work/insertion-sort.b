Sorts blocks of bytes by insertion
Generated from corpus/internal/workloads; do not edit

 A record for each byte: mark; value; the byte being inserted; flag; zero
>>>>>>>,[
  [<<
    [>[->>>>>>+<<<<<>+<[-<<+>>>-]>[->]<<<] the lesser byte gathers on the mark
      >[->>>>>+<<<<<]<<-[->+<]+>>>>> and the greater moves on
    ]
    +>>[-<+>]<<[<<<<<]
  >>>>>>>,]
  <<[>.[-]>>>>]<<<<<[-<<<<<]++++++++++.[-]
>>>>>>>,]
