// Every pattern for people's words. They only ever make guesses: what they miss is still quoted in the packet.

/** A cue may not use `\p`: with the Unicode flag as well, V8 matches `\b` many times more slowly. */
function anyOf(...cues: RegExp[]): RegExp {
  return new RegExp(cues.map((cue) => cue.source).join("|"), "i");
}

export const QUESTION: RegExp = /[?？]["*)]{0,3}$|(?:吗|呢|ですか|ますか)。?$|(?:是不是|为什么|是否)[^。\n]{0,60}$/;
export const GREETING: RegExp =
  /^(?:hi|hello|hey|good (?:morning|afternoon|evening)|hola|你好|您好|在吗|こんにちは)(?: \w{1,12})?(?:[\s\p{P}]{1,3}(?:how are you|(?:are )?you there))?[\s\p{P}]{0,3}$/iu;
export const BARE_COMMAND: RegExp = /^\/[\w:-]{1,40}$/;
/** It asks for an explanation, with or without a question mark. "What I want is" does not. */
export const INQUIRY: RegExp = anyOf(
  /^(?:what|where|which|who|why|how)(?:.s|(?! (?:i|we|you|about|if)\b)(?: \w+){0,2} (?:is|are|was|were|do|does|did))\b/,
  /^(?:remind me|tell me) (?:what|where|which|who|why|how)\b/,
);
/** It says itself that it is a question beside the work. */
export const SIDE_QUESTION: RegExp = anyOf(
  /^(?:\w+,? ){0,2}(?:(?:quick|side|unrelated) question|out of curiosity|just curious)\b/,
  /^(?:by the way|btw|por cierto|ちなみに)[^?？]{0,300}[?？]|^顺便问/,
);
/** It orders a piece of work, however few its words. */
export const ASSIGNS: RegExp = anyOf(
  /^(?:please )?(?:fix|add|implement|write|refactor|migrate|debug|investigate|arregla|añade|implementa)\b/,
  /^(?:请|帮我)?(?:修复|实现|添加|重构|排查)/,
);
export const NEW_GOAL: RegExp =
  /^(?:(?:new|next|different) (?:goal|task)|change of plans?) ?[:,.—-]|^(?:新的?|换个)(?:目标|任务)[：:，]/i;
/** What a request gives up. That changes the goal only if the goal is about it. */
export const GIVES_UP: RegExp =
  /^(?:forget|scrap|abandon)(?: about)? ([^.,;]{1,60})[.,;]|^(?:不做|放弃)([^，。]{1,30})[，。]/i;
/** It sets the work in hand aside, and what follows is then no remark on that work. */
export const TURNS_AWAY: RegExp = anyOf(
  /^(?:actually,? )?(?:never ?mind|forget (?:it|that)|scratch that|olvíd|olvida)/,
  /^(?:算了|やっぱり.{0,30}(?:やめ|後回し))/,
);
export const RESUMES: RegExp =
  /\b(?:continue|carry on|keep going|go on(?=[.!]?$)|back to (?:it|work|the task)|contin[uú]a)\b|继续|続け/i;
/** In a short request: it agrees to, or points at, what was said before. */
export const POINTS_BACK: RegExp = anyOf(
  /^(?:yes|yeah|yep|ok(?:ay)?|sure|agreed|sounds good|thanks?|option \w|s[ií],|vale)(?![\w-])/,
  /\b(?:go ahead|proceed|(?:do|fix|try|apply|implement) (?:it|that|them|those|both))\b/,
  /^(?:好|是的|对[，的]|可以|同意|就[这按]|按你|はい|お願い)|進めて/,
  RESUMES,
);
export const DECLINES: RegExp = /^(?:no|nope|not now)\b(?! new| more)|^(?:不用|不行|不对|不是|算了|いいえ|いや)/i;
/** It goes on from what was said before, and so opens no task. */
export const CARRIES_ON: RegExp = anyOf(
  /^(?:(?:it|that|this) (?:did|should|can|still|\w+s)|(?:\w+ ){0,2}also|and|but|or|hmm+|wait|actually|i mean)\b/,
  /^(?:还是|但是|でも|まだ|(?:pero|todavía|aún|también|además|sigue (?:sin|\w+ndo))\b)/,
);
export const REPORTS_FAULT: RegExp = anyOf(
  /\b(?:is|are|was|does|did|wo|ca)(?:n.?t| not)\b|\b(?:still|fail(?:s|ed)|crash(?:es|ed)|broken)\b|\berror:/,
  /\b(?:falla(?:ndo)?|no (?:funciona|aparece|carga)|da (?:un )?error)\b/,
  /报错|失败|不显示|没有?(?:反应|生效|显示)|エラー|されない|されません/,
);
/** What a linter, a compiler or a test runner prints of a fault. */
export const PRINTED_FAULT: RegExp =
  /\d[:,]\d{1,4}\)?:? +(?:- )?(?:error|warning|[A-Z]{1,4}\d{3,4})\b|^ *(?:FAIL(?:ED)? |--- FAIL|Traceback \(|(?:error|warning)(?:\[\w+\])?: )/m;

/** An order that is worded to outlast the task. "It never returns" and "never seen that" only report. */
export const LASTING_ORDER: RegExp = anyOf(
  /(?:^|[,:;—] ?| - |\b(?:and|but|please|must|should) )\**(?:never|always) (?!mind|\w+(?<!e|emb)ed\b|\w+[^sua]s\b|been|see|had|g[eo]t)/,
  /\b(?:from now on|going forward|under no circumstances)\b|^(?:before|whenever) you (?!said|\w+ed\b)/,
  /(?:^|[，,：请])(?:禁止|严禁|切勿|千万[别不]|绝对?不[要能许]|永远[不别]|始终[要使用保])|一律[用使不要按]|从现在起|以后(?:都|不要|别)/,
  /^(?:nunca|jamás|siempre) (?!(?:\w{2,3} )?(?:he|ha|han|hemos|había|hay|es|que|me)\b)|^(?:usa|haz|escribe|ejecuta) siempre /,
  /^(?:niemals|никогда|всегда) |(?:絶対に|必ず|常に|今後は).{0,200}(?:ないで|ください|こと|して)。?$/,
);
/** An order that holds for the task in which it is given. "When you click it, it breaks" only reports. */
export const ORDER: RegExp = anyOf(
  /(?:^|[,:;—] ?| - |\bplease )\**(?:do not|don.?t) (?!know|think|worry|see|understand|have|care|mind|get|need|like)/,
  /\b(?:and|but) (?:do not|don.?t) (?:change|touch|edit|modify|commit|push|add|remove|delete|use)\b/,
  /^(?:please )?(?:avoid|only use|keep .{1,60} (?:unchanged|intact|as is)|no new|use .{1,40}, not)\b|\bmust (?!have|be an? )/,
  /(?:^|[,:;] |\b(?:y|pero|favor) )no (?:l[oa]s? )?(?:toques|cambies|modifiques|edites|borres|elimines|uses|hagas|añadas|agregues|subas|ejecutes|instales)\b/,
  /^when you[^,]{1,80}, (?!(?:it|the|there|i|we|you|nothing|an?|this|that)\b)/,
  /(?:^|[，,：请也])(?:不要(?!紧)|别(?![的人处名])|不[许准得](?![确不]))|必须|务必|请保持|(?:ないで(?:ください)?|禁止)。?$/,
);
/** An order that needs the sentence before it. */
export const REFERS_BACK: RegExp = /\bdo (?:that|this|it)\b|这样|这么|そんな|こんな/i;
export const FOR_THE_MOMENT: RegExp =
  /\b(?:yet|for now|right now|this time|for the moment|until)\b|暂时|暂不|先别|先不|这次|まだ|今は|とりあえず/i;
/** Words that a reader may need even where no rule is made of them. */
export const INSTRUCTS: RegExp = anyOf(
  LASTING_ORDER,
  ORDER,
  /\b(?:never|should|only|without|prefer|make sure|ensure|(?:do not|don.?t) want|stop|wait)\b|不能|只能|应该|确保|注意|记得|べき/,
);

/** Takes back a rule that it names. */
export const WITHDRAWAL: RegExp = anyOf(
  /(?<!n.t |not |never )\b(?:forget|ignore|scratch|drop|lift)\b.{0,40}\b(?:rule|restriction|what i said)\b|\bno longer (?:need|have|appl)/,
  /(?:规则|规定|限制|要求).{0,6}(?:取消|作废)|(?:取消|撤销).{0,30}(?:规则|规定|限制)|不用再|不再需要/,
);
/** Lifts a ban that it names. */
export const PERMISSION: RegExp = anyOf(
  /\b(?:(?:you|we) (?:can|may)(?! ?not|.t)|(?:is|.s) (?:ok|okay|fine))\b.*\bnow\b|\b(?:ya|ahora) (?:sí )?puedes\b/,
  /现在可以/,
);
/** May lift a ban, or only make an exception to it. */
export const LEAVE: RegExp = anyOf(PERMISSION, /(?<!不)可以[^，。]{1,20}了|[てで]も(?:いい|良い|構|大丈夫)/);
/** A ban on all work, which is given with a question or a review and seldom outlasts it. */
export const HANDS_OFF: RegExp = anyOf(
  /\b(?:do not|don.?t) (?:do|change|edit|modify|touch|make|write) (?:anything|(?:any |the )?(?:changes|edits|files|code))[.!]?$/,
  /(?:不要|别)(?:修?改|动|写)(?:任何)?(?:代码|文件|东西)。?$|何も(?:変更)?しないで|\bno (?:cambies|toques|hagas) nada\.?$/,
);
export const BAN: RegExp = /\b(?:never|not|no|avoid|nunca)\b|n.t\b|[不别勿禁]|ないで/i;

export const CHOICE: RegExp = anyOf(
  /\b(?:i|we)(?:.ve| have)? (?:decided|chose|settled on)\b|\b(?:let.?s|we.ll) (?:use|go with|stick with|switch)\b/,
  /\bi.ll (?:go with|stick with|use .{1,80}\binstead)\b/,
  /\b(?:did(?:n.t| not)|won.t) (?:work|help)\b|\bruled out\b|决定|改用|行不通|ことにし/,
);
/** What a sentence turns away from, as in "instead of Redis", "from Redis to" or "不用 Redis". */
export const REJECTED: RegExp =
  /\b(?:instead of|rather than|switch\w{0,3} from) (.{1,60}?)(?: to | for |[,;:]|\.?$)|(?:不再?用|而不是)([^，。；,]{1,30})/i;
