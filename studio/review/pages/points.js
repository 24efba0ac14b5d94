// What typed points mean. Nothing here touches the page.

const NUMBER = /^(\d+[.,]?\d{0,2}|[.,]\d{1,2})$/;

/** NaN unless the item can take them. */
export function pointsOf(typed, item) {
  const points = NUMBER.test(typed.trim()) ? Number(typed.replace(",", ".")) : NaN;
  return points <= item.max ? points : NaN;
}

export const overrides = (item, points) => item.status !== "review" && points !== item.automatic;

/** No further digit could belong to it. A 1 is never finished, since people type 10 whatever the item is out of. */
export function isFinished(typed, item) {
  const points = pointsOf(typed, item);
  return /^\d+$/.test(typed) && points !== 1 && (points === 0 || points * 10 > item.max);
}

/** Whether digits such as 5555, which are no one's points, are one finished mark for each of the coming items. */
export function isOneEach(typed, coming) {
  return /^[2-9]{3,}$/.test(typed) && [...typed].every((digit, at) => coming[at] && isFinished(digit, coming[at]));
}
