from wordrace.cli import main

main()
