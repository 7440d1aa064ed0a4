// An array keeps its elements in the narrowest form that holds them all, and never goes back.
//
// $ build/shoal --allow-natives-syntax examples/element_kinds.js | grep elements
//   elements: packed int32
//   elements: packed double
//   elements: packed values
//   elements: holey values
//   elements: dictionary

const array = [1, 2, 3];
%DebugPrint(array);
array.push(4.5);
%DebugPrint(array);
array.push('six');
%DebugPrint(array);
array[10] = 'after a gap';
%DebugPrint(array);
array[100000000] = 'far away';
%DebugPrint(array);
