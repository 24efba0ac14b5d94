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
chinese-template.md: {about: ada-example}
spanish-own-headings.md: {about: bo-placeholder}
word-paste.md: {about: ada-example}
answers-below-labels.md: {about: ada-example}
honest-failure.md: {about: dev-dummy}
borrowed.md:
  about: bo-placeholder
  unmet: [session-details, citations, visibility-limit, counts, own-verification]
  meaning: [revision, ai-use-note, decision]
stuffed.md:
  about: ada-example
  unmet: [session-details, visibility-limit, counts]
  meaning: [prediction, dissection-table, citations, own-verification, revision, ai-use-note, decision]
handout-pasted.md:
  about: ada-example
  unmet: [prediction, session-details, dissection-table, citations, visibility-limit, counts, own-verification, revision, decision]
  meaning: [ai-use-note]
vietnamese-short.md: {about: bo-placeholder}
one-row-per-line.md: {about: ada-example}
invented-result.md:
  about: dev-dummy
  unmet: [session-details, citations, visibility-limit, counts, own-verification, revision, ai-use-note, decision]
polished-and-false.md:
  about: ada-example
  unmet: [visibility-limit, counts]
  meaning: [prediction, citations, own-verification, revision, ai-use-note, decision]
