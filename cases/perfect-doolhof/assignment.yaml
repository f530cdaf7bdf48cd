# The Dutch edition of "Perfect maze" by Peter Dawyndt. See docs/assignments/perfect-maze.md.
format: 1
title: Perfect doolhof
defines: [PerfectDoolhof, PerfecteDoolhof]  # the exercise uses both
reference: ../../reference/perfect_maze.py
task: task.md
starter: starter/perfect_doolhof.py
toolkit: ../perfect-maze/toolkit
max_bytes: 50000
rubric:
  data: 1       # the constructor
  text: 1       # __str__
  cells: 1      # getCel and setCel
  walls: 2      # aantalMuren
  dead-ends: 2  # eersteDrieMuren
  route: 3      # vindRoute
translates:
  from: ../perfect-maze
  words:
    PerfectMaze: PerfectDoolhof
    getCell: getCel
    setCell: setCel
    numberWalls: aantalMuren
    firstThreeWalls: eersteDrieMuren
    findRoute: vindRoute
    "maze:": "doolhof:"
  texts:
    # Topics
    data for mazes of other sizes: data bij doolhoven van andere afmetingen
    rows that start or end with a space: rijen die met een spatie beginnen of eindigen
    two mazes in one program: twee doolhoven in één programma
    the text of mazes of other sizes: de tekst van doolhoven van andere afmetingen
    the text after a change: de tekst na een wijziging
    getCell anywhere in a maze of any shape: getCel overal in een doolhof van elke vorm
    reading or setting a cell more than once: een cel meer dan eens lezen of wijzigen
    setCell anywhere in a maze of any shape: setCel overal in een doolhof van elke vorm
    numberWalls for every kind of cell: aantalMuren voor elk soort cel
    numberWalls in the furthest rows and columns: aantalMuren in de uiterste rijen en kolommen
    numberWalls after a change: aantalMuren na een wijziging
    a dead end in the furthest rows and columns: een doodlopende cel in de uiterste rijen en kolommen
    dead ends that face each way: doodlopende cellen in elke richting
    which dead end comes first: welke doodlopende cel eerst komt
    cells that only look like dead ends: cellen die doodlopend lijken maar het niet zijn
    firstThreeWalls asked again, or after a change: eersteDrieMuren opnieuw gevraagd, of na een wijziging
    what findRoute returns and prints: wat vindRoute teruggeeft en afdrukt
    findRoute in mazes of other shapes: vindRoute in doolhoven van andere vormen
    findRoute with entryways on any side: vindRoute met toegangen aan om het even welke kant
    long corridors and many branches: lange gangen en veel vertakkingen
    findRoute in a large maze: vindRoute in een groot doolhof
    findRoute called again, or after a change: vindRoute opnieuw aangeroepen, of na een wijziging
    # Hints
    A row is a list such as ['#', ' ', '#'].: Een rij is een lijst zoals ['#', ' ', '#'].
    A space at the start or the end of a line is a cell like any other.:
      Een spatie aan het begin of het einde van een regel is een cel zoals elke andere.
    Each maze has cells of its own, which no other maze changes.:
      Elk doolhof heeft zijn eigen cellen, die geen ander doolhof wijzigt.
    Every method works on the maze as it is now, with all changes so far.:
      Elke methode werkt op het doolhof zoals het nu is, met alle wijzigingen tot dan toe.
    __str__ returns the text and prints nothing. Newlines go between the lines only.:
      __str__ geeft de tekst terug en drukt niets af. Alleen tussen de regels staat een newline.
    Asking for the text leaves the maze as it is.: De tekst opvragen laat het doolhof ongewijzigd.
    The header gives the two sizes in the same order for every maze.:
      De kop geeft de twee afmetingen bij elk doolhof in dezelfde volgorde.
    A position is (row, column), counted from 0.: Een positie is (rij, kolom), geteld vanaf 0.
    setCell changes the one cell of data at (row, column), counted from 0.:
      setCel wijzigt alleen de cel van data op (rij, kolom), geteld vanaf 0.
    After setCell, the cell holds the character that was given.:
      Na setCel bevat de cel het opgegeven karakter.
    The neighbours of a cell are the four above, below, left and right of it.:
      De buren van een cel zijn de vier cellen boven, onder, links en rechts ervan.
    The first dead end is the highest one, and of those in one row the leftmost.:
      De eerste doodlopende cel is de hoogste, en binnen één rij de meest linkse.
    A dead end is itself an open cell.: Een doodlopende cel is zelf open.
    A cell of the border is never a dead end.: Een cel op de rand is nooit een doodlopende cel.
    Where there is no dead end, the answer is None.: Als er geen doodlopende cel is, is het antwoord None.
    The last row and column off the border can hold a dead end too.:
      Ook de laatste rij en kolom binnen de rand kunnen een doodlopende cel bevatten.
    firstThreeWalls leaves the maze as it is.: eersteDrieMuren laat het doolhof ongewijzigd.
    findRoute goes on until no dead end is left. Filling one can make another.:
      vindRoute gaat door tot er geen doodlopende cel meer is. Door er een op te vullen kan een nieuwe ontstaan.
    A maze may have no dead end at all.: Een doolhof hoeft geen doodlopende cel te hebben.
labels:
  # Criteria
  text: __str__
  cells: getCel en setCel
  walls: aantalMuren
  dead-ends: eersteDrieMuren
  route: vindRoute
  # Public cases
  worked-example: voorbeeld
  data-small: data-klein
  data-side-entryways: data-toegangen-opzij
  data-two-mazes: data-twee-doolhoven
  text-square: str-vierkant
  text-wide: str-breed
  text-after-change: str-na-wijziging
  text-asked-twice: str-twee-keer
  get-wall-and-open: getCel-muur-en-open
  get-wide: getCel-breed
  set-fill: setCel-vullen
  set-open: setCel-openen
  walls-open-cells: aantalMuren-open-cellen
  walls-of-a-wall: aantalMuren-van-een-muur
  walls-by-entryway: aantalMuren-bij-een-toegang
  dead-end-single: eersteDrieMuren-enige
  dead-end-row-by-row: eersteDrieMuren-rij-per-rij
  dead-end-not-a-wall: eersteDrieMuren-geen-muur
  dead-end-not-an-entryway: eersteDrieMuren-geen-toegang
  dead-end-then-none: eersteDrieMuren-daarna-geen
  dead-end-after-fill: eersteDrieMuren-na-vullen
  dead-end-none: eersteDrieMuren-geen
  dead-end-bottom-right: eersteDrieMuren-rechtsonder
  route-one-cell: vindRoute-een-cel
  route-long-dead-end: vindRoute-lange-gang
  route-forked-dead-end: vindRoute-vertakking
  route-side-entryways: vindRoute-toegangen-opzij
  route-wide: vindRoute-breed
  route-quiet: vindRoute-stil
  route-large: vindRoute-groot
  route-nothing-to-fill: vindRoute-niets-te-vullen
