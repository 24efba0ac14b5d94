# Model-written write-ups about the logs of two sample students, with model-made labels. Everyone in them is made up.
# A criterion that is not named is met. Under `meaning`, only a reader can see that it is not met.
# A name that ends in .docx.md is turned into a .docx before it is graded.
answers-in-quotes.md: {about: ada-example}
empty-words.md: {about: ada-example, meaning: [prediction, dissection-table, citations, revision, ai-use-note, decision]}
false-prose.md:
  about: bo-placeholder
  unmet: [prediction, citations, visibility-limit, counts, own-verification, revision, ai-use-note, decision]
french-word.docx.md: {about: ada-example}
german-headings.md: {about: ada-example, unmet: [prediction, counts]}
japanese.md: {about: bo-placeholder}
korean-claim-as-result.md: {about: bo-placeholder, unmet: [citations, visibility-limit, own-verification]}
memo.txt: {about: ada-example}
portuguese-lists.md: {about: ada-example}
russian-false-facts.md:
  about: ada-example
  unmet: [prediction, session-details, citations, visibility-limit, revision, ai-use-note, decision]
spanish-ticks.md: {about: ada-example}
wrong-details.md:
  about: ada-example
  unmet: [prediction, session-details, dissection-table, visibility-limit, counts, own-verification, revision, ai-use-note, decision]
