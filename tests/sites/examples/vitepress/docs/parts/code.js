// #region part
const answer = 42
// #endregion part
