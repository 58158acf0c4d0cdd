"""SheetReading hosts' files into nights. Nothing here knows of a book."""
