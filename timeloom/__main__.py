from timeloom._cli import main

main()
