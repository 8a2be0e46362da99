using System.Runtime.CompilerServices;

namespace Densor;

// PyTorch's indexing.
public partial class Tensor<T>
{
    /// <summary>Gets as <see cref="Index(ReadOnlySpan{TensorIndex})"/> does, and sets as <see cref="IndexPut(Tensor{T}, ReadOnlySpan{TensorIndex})"/> does.</summary>
    /// <exception cref="IndexOutOfRangeException">The indices do not suit the tensor.</exception>
    public Tensor<T> this[params ReadOnlySpan<TensorIndex> indices]
    {
        get => Select(new IndexList(indices));
        set => Put(value, new IndexList(indices), accumulate: false);
    }

    /// <inheritdoc cref="Index(ReadOnlySpan{TensorIndex})"/>
    public Tensor<T> Index(TensorIndex first, params ReadOnlySpan<TensorIndex> rest) => Select(new IndexList(in first, rest));

    /// <summary>
    /// Selects elements by PyTorch's rules. Integers, slices, <see cref="TensorIndex.None"/> and
    /// <see cref="TensorIndex.Ellipsis"/> give a view; positions, masks and bools give a row-major copy.
    /// </summary>
    /// <exception cref="IndexOutOfRangeException">The indices do not suit the tensor.</exception>
    /// <exception cref="InvalidOperationException">Another thread changed a mask during the call.</exception>
    [OverloadResolutionPriority(-1)]
    public Tensor<T> Index(ReadOnlySpan<TensorIndex> indices) => Select(new IndexList(indices));

    /// <inheritdoc cref="IndexInto(Tensor{T}, ReadOnlySpan{TensorIndex})"/>
    public void IndexInto(Tensor<T> destination, TensorIndex first, params ReadOnlySpan<TensorIndex> rest) =>
        SelectInto(destination, new IndexList(in first, rest));

    /// <summary>Copies the selected elements to a destination of their exact shape, which may overlap any input.</summary>
    /// <exception cref="IndexOutOfRangeException">The indices do not suit the tensor. Nothing is written.</exception>
    /// <exception cref="ArgumentException">The destination has another shape, or its own elements overlap.</exception>
    [OverloadResolutionPriority(-1)]
    public void IndexInto(Tensor<T> destination, ReadOnlySpan<TensorIndex> indices) => SelectInto(destination, new IndexList(indices));

    /// <inheritdoc cref="IndexPut(Tensor{T}, ReadOnlySpan{TensorIndex})"/>
    public void IndexPut(Tensor<T> values, TensorIndex first, params ReadOnlySpan<TensorIndex> rest) =>
        Put(values, new IndexList(in first, rest), accumulate: false);

    /// <summary>Writes <paramref name="values"/>, which broadcast and may overlap, to the selected elements. The last duplicate wins.</summary>
    /// <remarks>A masked write may rewrite unselected elements with their own values, so no other thread may write this view meanwhile.</remarks>
    /// <exception cref="IndexOutOfRangeException">The indices do not suit the tensor. Nothing is written.</exception>
    /// <exception cref="ArgumentException">The values do not broadcast to the selection, or this tensor's own elements overlap.</exception>
    [OverloadResolutionPriority(-1)]
    public void IndexPut(Tensor<T> values, ReadOnlySpan<TensorIndex> indices) => Put(values, new IndexList(indices), accumulate: false);

    /// <inheritdoc cref="IndexAccumulate(Tensor{T}, ReadOnlySpan{TensorIndex})"/>
    public void IndexAccumulate(Tensor<T> values, TensorIndex first, params ReadOnlySpan<TensorIndex> rest) =>
        Put(values, new IndexList(in first, rest), accumulate: true);

    /// <summary>Adds <paramref name="values"/> to the selected elements, once for each time that one is selected, in order.</summary>
    /// <remarks>Each addition is in <typeparamref name="T"/>: integers wrap, and bool is OR.</remarks>
    /// <exception cref="IndexOutOfRangeException">The indices do not suit the tensor. Nothing is written.</exception>
    /// <exception cref="ArgumentException">The values do not broadcast to the selection, or this tensor's own elements overlap.</exception>
    [OverloadResolutionPriority(-1)]
    public void IndexAccumulate(Tensor<T> values, ReadOnlySpan<TensorIndex> indices) => Put(values, new IndexList(indices), accumulate: true);

    private Tensor<T> Select(scoped IndexList indices)
    {
        var selection = new Selection(this, indices);
        return selection.IsBasic ? View(selection.ToLayout()) : SelectedElements<T>.Gather(selection);
    }

    private void SelectInto(Tensor<T> destination, scoped IndexList indices)
    {
        ArgumentNullException.ThrowIfNull(destination);
        SelectedElements<T>.Gather(new Selection(this, indices), destination.Borrow());
    }

    private void Put(Tensor<T> values, scoped IndexList indices, bool accumulate)
    {
        ArgumentNullException.ThrowIfNull(values);
        var selection = new Selection(this, indices);
        if (accumulate)
        {
            selection.Write(values.BorrowValues(), accumulate);
        }
        else
        {
            SelectedElements<T>.Scatter(selection, values.Borrow());
        }
    }
}
