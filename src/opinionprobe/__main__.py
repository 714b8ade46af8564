from opinionprobe.cli import main

raise SystemExit(main())
