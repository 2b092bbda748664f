"""The parts of test_mutants.

    originals      sound tables and staging directories
    draft          a copy of an original, and the means to change it
    fields         mutations of a file's info and trailer
    surroundings   mutations of names, modes, settings and split keys
    maker          which mutation a number stands for; making and keeping a mutant
    hbase          the JVM
    expected       what a read should show
    trial          what HBase does with a mutant
    user           runs hfsh and the commands that it prints
    judge, fixes   what hfsh says of it, and where its fixes lead
    workspace      a copy for one of those to work on

A mutant's folder has `root` with the table, `staging` if it is a load, and `record.json`.
"""
