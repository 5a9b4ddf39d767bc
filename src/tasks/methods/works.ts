/** A BibTeX entry. `authors` are "Family, Given", or an organisation's name. */
export interface Work {
  type: "article" | "inproceedings" | "misc" | "techreport";
  authors: string[];
  title: string;
  year: number;
  fields: Record<string, string>;
}

/** All that a report may cite, by key. */
export const WORKS = {
  replaylab: {
    type: "misc",
    authors: ["Replay Lab contributors"],
    title: "Replay Lab",
    year: 2026,
    fields: { howpublished: "Software, MIT licence" },
  },
  symbolon2026: {
    type: "misc",
    authors: ["Symbolon Labs"],
    title: "Replay in learned message channels",
    year: 2026,
    fields: {
      howpublished: "Entry R.10 of the repository symbolon-labs/symbolon-records",
      url: "https://symbolonlabs.com/research/message-replay/",
    },
  },
  bonett2012: {
    type: "article",
    authors: ["Bonett, D. G.", "Price, R. M."],
    title: "Adjusted Wald confidence interval for a difference of binomial proportions based on paired data",
    year: 2012,
    fields: {
      journal: "Journal of Educational and Behavioral Statistics",
      volume: "37",
      pages: "479–488",
      doi: "10.3102/1076998611411915",
    },
  },
  cho2014: {
    type: "article",
    authors: [
      "Cho, Kyunghyun",
      "van Merriënboer, Bart",
      "Gulcehre, Caglar",
      "Bahdanau, Dzmitry",
      "Bougares, Fethi",
      "Schwenk, Holger",
      "Bengio, Yoshua",
    ],
    title: "Learning phrase representations using RNN encoder-decoder for statistical machine translation",
    year: 2014,
    fields: { journal: "arXiv preprint arXiv:1406.1078" },
  },
  efron1979: {
    type: "article",
    authors: ["Efron, B."],
    title: "Bootstrap methods: another look at the jackknife",
    year: 1979,
    fields: {
      journal: "The Annals of Statistics",
      volume: "7",
      pages: "1–26",
      doi: "10.1214/aos/1176344552",
    },
  },
  krawczyk1997: {
    type: "techreport",
    authors: ["Krawczyk, Hugo", "Bellare, Mihir", "Canetti, Ran"],
    title: "HMAC: keyed-hashing for message authentication",
    year: 1997,
    fields: { institution: "IETF", type: "RFC", number: "2104" },
  },
  lowe2017: {
    type: "inproceedings",
    authors: ["Lowe, Ryan", "Wu, Yi", "Tamar, Aviv", "Harb, Jean", "Abbeel, Pieter", "Mordatch, Igor"],
    title: "Multi-agent actor-critic for mixed cooperative-competitive environments",
    year: 2017,
    fields: { booktitle: "Advances in Neural Information Processing Systems" },
  },
  mnih2016: {
    type: "inproceedings",
    authors: [
      "Mnih, Volodymyr",
      "Badia, Adrià Puigdomènech",
      "Mirza, Mehdi",
      "Graves, Alex",
      "Lillicrap, Timothy",
      "Harley, Tim",
      "Silver, David",
      "Kavukcuoglu, Koray",
    ],
    title: "Asynchronous methods for deep reinforcement learning",
    year: 2016,
    fields: { booktitle: "International Conference on Machine Learning", pages: "1928–1937" },
  },
  page1954: {
    type: "article",
    authors: ["Page, E. S."],
    title: "Continuous inspection schemes",
    year: 1954,
    fields: { journal: "Biometrika", volume: "41", pages: "100–115", doi: "10.1093/biomet/41.1-2.100" },
  },
  schulman2017: {
    type: "article",
    authors: ["Schulman, John", "Wolski, Filip", "Dhariwal, Prafulla", "Radford, Alec", "Klimov, Oleg"],
    title: "Proximal policy optimization algorithms",
    year: 2017,
    fields: { journal: "arXiv preprint arXiv:1707.06347" },
  },
  wilson1927: {
    type: "article",
    authors: ["Wilson, E. B."],
    title: "Probable inference, the law of succession, and statistical inference",
    year: 1927,
    fields: { journal: "Journal of the American Statistical Association", volume: "22", pages: "209–212" },
  },
  wiskott2002: {
    type: "article",
    authors: ["Wiskott, Laurenz", "Sejnowski, Terrence J."],
    title: "Slow feature analysis: unsupervised learning of invariances",
    year: 2002,
    fields: { journal: "Neural Computation", volume: "14", pages: "715–770" },
  },
} satisfies Record<string, Work>;

export type WorkKey = keyof typeof WORKS;
