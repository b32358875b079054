name: deal_seat_check
publish_to: none
environment:
  sdk: ^3.0.0
dependencies:
  crypto: ^3.0.0
