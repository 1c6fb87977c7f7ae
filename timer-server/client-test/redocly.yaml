extends:
  - recommended-strict
rules:
  info-license: off # The project's licence is not the document's to state.
