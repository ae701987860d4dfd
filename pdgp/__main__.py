from pdgp.cli.app import main

main()
