Counters that step by 2 and 4 and 6 and reach zero only after wrapping
,[-->+<]>.>,[++++>+<]>.>,[------>+<]>.
